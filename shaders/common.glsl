#version 330 core
// Comes before every shader.

vec3 to_linear(vec3 c) {
  return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 to_srgb(vec3 c) {
  c = max(c, 0.0);
  return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

// A corner of [-1, 1]^2, for the four vertices of a strip.
vec2 quad_corner(int vertex) {
  return vec2(vertex & 1, vertex >> 1 & 1) * 2.0 - 1.0;
}

const float pi = 3.14159265;

// For a unit normal in eye space: its tangent, which runs around the vertical, its bitangent and itself.
mat3 frame_at(vec3 normal) {
  vec3 tangent = normalize(vec3(normal.z + 1e-6, 0, -normal.x));
  return mat3(tangent, cross(normal, tangent), normal);
}

// The texture coordinate of an incident direction among the elevations of an ot::MaterialGrid.
float elevation_place(float cosine, float count) {
  float left = pow(max(1.0 - acos(min(cosine, 1.0)) / radians(88.0), 0.0), 1.0 / 1.3);
  return ((1.0 - left) * (count - 1.0) + 0.5) / count;
}

// Studio light that turns with the camera: a broad key, a cool fill from the sky, and a faint rim.
// Places and the unit normal are in eye space, and the result is in sRGB.
vec3 studio_light(vec3 albedo, vec3 position, vec3 n) {
  vec3 to_eye = normalize(-position);
  vec3 key = normalize(vec3(-0.45, 0.7, 0.55));
  float wrapped = max((dot(n, key) + 0.3) / 1.3, 0.0);
  vec3 light = vec3(0.9, 0.86, 0.8) * wrapped * wrapped + vec3(0.2, 0.22, 0.27) * (0.7 + 0.4 * n.y);
  float gloss = 0.1 * pow(max(dot(n, normalize(key + to_eye)), 0.0), 30.0);
  float rim = 0.08 * pow(1.0 - abs(dot(n, to_eye)), 3.0);
  return to_srgb(albedo * light + gloss + rim);
}
