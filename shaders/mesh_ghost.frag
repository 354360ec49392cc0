// A surface that is not there: faint, and brighter towards its outline.
in vec3 eye_position;
in vec3 eye_normal;
in vec3 albedo;
out vec4 colour;

void main() {
  if (!gl_FrontFacing) discard;
  float grazing = 1.0 - abs(dot(normalize(eye_normal), normalize(eye_position)));
  colour = vec4(to_srgb(albedo), 1) * (0.09 + 0.3 * grazing * grazing);
}
