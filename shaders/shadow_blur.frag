uniform sampler2D silhouette;
in vec2 uv;
out vec4 colour;

void main() {
  float shadow = 0.0;
  for (int k = 0; k < 32; ++k) {
    float turn = 2.39996 * float(k);
    vec2 offset = 0.06 * (float(k) + 0.5) / 32.0 * vec2(cos(turn), sin(turn));
    shadow += texture(silhouette, uv + offset).r / 32.0;
  }
  colour = vec4(vec3(shadow), 1);
}
