// What a sphere of a material reflects of the environment, summed over a few half vectors. Each looks
// up a copy of the environment that is as blurred as the patch that it stands for, so there is no noise.
uniform sampler2D environment;  // An equal-area map about the vertical.
uniform sampler3D weights;      // By node, elevation and azimuth.
uniform vec4 nodes[240];        // A half vector, and a level of the environment.
uniform int count;
uniform float turn;
in vec3 eye_normal;
out vec4 colour;

void main() {
  // Two more pixels around the disc serve its filtering.
  float radius = length(eye_normal.xy);
  if (radius > 1.0 + 2.0 * fwidth(eye_normal.x)) discard;
  vec2 flat_part = eye_normal.xy / max(radius / 0.9995, 1.0);
  vec3 normal = vec3(flat_part, sqrt(1.0 - dot(flat_part, flat_part)));
  mat3 frame = frame_at(normal);
  vec3 eye = vec3(0, 0, 1) * frame;
  vec3 sizes = vec3(textureSize(weights, 0));
  float azimuth = atan(eye.y, eye.x + 1e-9);
  if (sizes.z == 1.0) {
    frame *= mat3(cos(azimuth), sin(azimuth), 0, -sin(azimuth), cos(azimuth), 0, 0, 0, 1);
    eye = vec3(0, 0, 1) * frame;
  }
  vec2 slice = vec2(elevation_place(eye.z, sizes.y), azimuth / (2.0 * pi) + 0.5 / sizes.z);
  frame = mat3(cos(turn), 0, sin(turn), 0, 1, 0, -sin(turn), 0, cos(turn)) * frame;

  vec3 sum = vec3(0);
  for (int k = 0; k < count; ++k) {
    vec3 way = frame * reflect(-eye, nodes[k].xyz);
    vec2 place = way.xz * inversesqrt(8.0 + 8.0 * way.y + 1e-5) + 0.5;
    sum += textureLod(weights, vec3((float(k) + 0.5) / sizes.x, slice), 0.0).rgb *
           textureLod(environment, place, nodes[k].w).rgb;
  }
  colour = vec4(min(sum, 6e4), 1);
}
