// Seen from the ground: how much of the sky a surface hides, which falls with its height.
uniform float reach;
in vec3 eye_position;
out vec4 colour;

void main() {
  colour = vec4(exp(1.5 * eye_position.z / reach));
}
