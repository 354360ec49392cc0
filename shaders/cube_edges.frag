in vec3 tint;
out vec4 colour;

void main() {
  colour = vec4(mix(tint, vec3(0.6), 0.45), 1) * 0.5;
}
