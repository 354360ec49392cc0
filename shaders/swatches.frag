in vec3 tint;
out vec4 colour;

void main() {
  if (length(gl_PointCoord - 0.5) > 0.52) discard;
  colour = vec4(tint, 1);
}
