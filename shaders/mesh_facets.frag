// Each face is lit as flat, whatever the normals of its vertices.
in vec3 eye_position;
in vec3 albedo;
out vec4 colour;

void main() {
  vec3 n = normalize(cross(dFdx(eye_position), dFdy(eye_position)));
  colour = vec4(studio_light(albedo, eye_position, n), 1);
}
