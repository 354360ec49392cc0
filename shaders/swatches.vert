// A colour at its place in the cube, which stands on black with white straight above.
layout(location = 0) in vec3 swatch;
uniform mat4 transform;
uniform float point_size;
out vec3 tint;

void main() {
  vec3 c = swatch - 0.5;
  vec3 place = vec3(dot(c, vec3(2, -1, -1)) / sqrt(6.0), dot(c, vec3(1)) / sqrt(3.0), dot(c, vec3(0, -1, 1)) / sqrt(2.0));
  tint = swatch;
  gl_Position = transform * vec4(place, 1);
  gl_PointSize = point_size;
}
