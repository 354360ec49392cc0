uniform sampler2D picture;
in vec2 uv;
out vec4 colour;

void main() {
  vec4 pixel = texture(picture, uv);
  colour = vec4(pixel.rgb, 1) * pixel.a;
}
