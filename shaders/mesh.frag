in vec3 eye_position;
in vec3 eye_normal;
in vec3 albedo;
out vec4 colour;

void main() {
  vec3 n = normalize(eye_normal);
  if (dot(cross(dFdx(eye_position), dFdy(eye_position)), n) < 0.0) n = -n;
  colour = vec4(studio_light(albedo, eye_position, n), 1);
}
