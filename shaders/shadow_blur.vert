out vec2 uv;

void main() {
  uv = quad_corner(gl_VertexID) / 2.0 + 0.5;
  gl_Position = vec4(quad_corner(gl_VertexID), 0, 1);
}
