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
