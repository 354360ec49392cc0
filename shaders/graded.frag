// A photo before the wipe, and after it through a look-up table.
uniform sampler2D photo;
uniform sampler3D table;
uniform float strength;
uniform float wipe;  // In pixels from the left.
in vec2 uv;
out vec4 colour;

void main() {
  vec4 pixel = texture(photo, uv);
  vec3 size = vec3(textureSize(table, 0));
  vec3 graded = texture(table, (pixel.rgb * (size - 1.0) + 0.5) / size).rgb;
  colour = vec4(mix(pixel.rgb, graded, gl_FragCoord.x < wipe ? 0.0 : strength), 1) * pixel.a;
}
