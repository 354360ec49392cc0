// Studio light that turns with the camera: a broad key, a cool fill from the sky, and a faint rim.
in vec3 eye_position;
in vec3 eye_normal;
in vec3 albedo;
out vec4 colour;

void main() {
  vec3 to_eye = normalize(-eye_position);
  vec3 n = normalize(eye_normal);
  if (dot(cross(dFdx(eye_position), dFdy(eye_position)), n) < 0.0) n = -n;
  vec3 key = normalize(vec3(-0.45, 0.7, 0.55));
  float wrapped = max((dot(n, key) + 0.3) / 1.3, 0.0);
  vec3 light = vec3(0.9, 0.86, 0.8) * wrapped * wrapped + vec3(0.2, 0.22, 0.27) * (0.7 + 0.4 * n.y);
  float gloss = 0.1 * pow(max(dot(n, normalize(key + to_eye)), 0.0), 30.0);
  float rim = 0.08 * pow(1.0 - abs(dot(n, to_eye)), 3.0);
  colour = vec4(to_srgb(albedo * light + gloss + rim), 1);
}
