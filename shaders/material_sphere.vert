// A square around the unit disc of a flat view.
uniform mat4 view;
uniform mat4 projection;
out vec3 eye_normal;

void main() {
  vec2 corner = quad_corner(gl_VertexID) * 1.02;
  eye_normal = vec3(corner.x, -corner.y, 0);
  gl_Position = projection * view * vec4(corner, 0, 1);
}
