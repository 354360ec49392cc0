layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 vertex_colour;
uniform mat4 view;
uniform mat4 projection;
out vec3 eye_position;
out vec3 eye_normal;
out vec3 albedo;

void main() {
  eye_position = (view * vec4(position, 1)).xyz;
  eye_normal = mat3(view) * normal;
  albedo = to_linear(vertex_colour);
  gl_Position = projection * vec4(eye_position, 1);
}
