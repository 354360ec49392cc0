// A rectangle of a flat view, centred on the origin.
uniform mat4 transform;
uniform vec2 size;
out vec2 uv;

void main() {
  vec2 corner = quad_corner(gl_VertexID) / 2.0;
  uv = corner + 0.5;
  gl_Position = transform * vec4(corner * size, 0, 1);
}
