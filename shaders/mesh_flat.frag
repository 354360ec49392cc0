// Unlit, for a flat view.
in vec3 albedo;
out vec4 colour;

void main() {
  colour = vec4(to_srgb(albedo), 1);
}
