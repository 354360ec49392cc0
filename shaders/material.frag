// An object seen from afar, in a blend of two materials: under a lamp, from their tables, or under the
// environment, from their reflecting spheres.
uniform sampler3D first_table;
uniform sampler3D second_table;
uniform vec3 first_layout;  // Elevations, azimuths, and how many times they go into a circle.
uniform vec3 second_layout;
uniform sampler2D first_sphere;
uniform sampler2D second_sphere;
uniform float share;
uniform bool has_lamp;
uniform vec3 lamp;
uniform bool is_disc;
uniform float exposure;
in vec3 eye_normal;
out vec4 colour;

// As ot::MaterialTable::reflect.
vec3 reflected(sampler3D table, vec3 grid, vec3 eye, vec3 light) {
  vec3 halfway = normalize(eye + light);
  float theta = atan(length(halfway.xy), halfway.z);
  // The lamp has a size, so that a mirror's highlight covers a few pixels.
  theta *= theta * theta / (theta * theta + 2e-4);
  vec2 place = normalize(halfway.xy + 1e-9) * pow(theta / (pi / 2.0), 1.0 / 3.0);
  float around = grid.y * grid.z;
  vec2 way = normalize(eye.xy + 1e-9);
  if (around == 1.0) place = vec2(dot(way, place), way.x * place.y - way.y * place.x);
  float ring = elevation_place(eye.z, grid.x);
  float spoke = fract(atan(way.y, way.x) / (2.0 * pi)) * around;
  vec4 sum = vec4(0);
  for (int k = 0; k < 2; ++k) {
    float azimuth = mod(floor(spoke) + float(k), around);
    vec2 turned = azimuth < grid.y ? place : -place;
    vec3 at = vec3(turned / 2.0 + 0.5, (mod(azimuth, grid.y) + ring) / grid.y);
    sum += (k == 0 ? 1.0 - fract(spoke) : fract(spoke)) * textureLod(table, at, 0.0);
  }
  float stored = (eye.z + 0.15) * (light.z + 0.15) / max(light.z, 0.04);
  return sum.rgb / max(sum.a, 1e-4) / stored * smoothstep(0.0, 0.04, light.z);
}

vec3 radiance(sampler3D table, vec3 grid, sampler2D sphere, vec3 normal) {
  vec3 ambient = texture(sphere, normal.xy / 2.04 + 0.5).rgb;
  if (!has_lamp) return ambient;
  mat3 frame = frame_at(normal);
  // A trace of the environment keeps the dark side in sight.
  return 0.04 * ambient + 2.0 * reflected(table, grid, vec3(0, 0, 1) * frame, lamp * frame);
}

void main() {
  float radius = length(eye_normal.xy);
  float cover = is_disc ? clamp((1.0 - radius) / fwidth(eye_normal.x) + 0.5, 0.0, 1.0) : 1.0;
  if (cover == 0.0) discard;
  vec2 flat_part = is_disc ? eye_normal.xy : normalize(eye_normal).xy;
  flat_part /= max(length(flat_part) / 0.9995, 1.0);
  vec3 normal = vec3(flat_part, sqrt(1.0 - dot(flat_part, flat_part)));
  vec3 light = radiance(first_table, first_layout, first_sphere, normal);
  if (share != 0.0) light = mix(light, radiance(second_table, second_layout, second_sphere, normal), share);
  colour = vec4(to_srgb(1.0 - exp(-exposure * max(light, 0.0))), 1) * cover;
}
