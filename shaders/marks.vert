// Moves a stipple's mark, and covers it or its trail with a point or a quad.
layout(location = 0) in vec4 from_shape;  // x, y, radius, half length
layout(location = 1) in vec4 from_look;   // angle, colour
layout(location = 2) in vec4 to_shape;
layout(location = 3) in vec4 to_look;

uniform mat4 transform;
uniform vec2 pixels;
uniform float time;
uniform float trail_start;  // The time at which the trail begins, or -1 to draw the mark itself.
uniform bool as_point;

flat out vec4 segment;  // Its centre and half of its length, in pixels.
flat out vec4 pen;      // Colour, and radius in pixels.

vec2 to_pixels(vec2 position) {
  return ((transform * vec4(position, 0, 1)).xy + 1.0) / 2.0 * pixels;
}

void main() {
  vec4 shape = mix(from_shape, to_shape, time);
  vec4 look = mix(from_look, to_look, time);
  vec2 reach = shape.w * vec2(cos(look.x), sin(look.x));
  vec2 head = to_pixels(shape.xy + reach);
  vec2 tail = to_pixels(shape.xy - reach);
  if (trail_start >= 0.0) {
    shape.z *= 0.45;
    head = to_pixels(shape.xy);
    tail = to_pixels(mix(from_shape.xy, to_shape.xy, trail_start));
  }
  segment = vec4(head + tail, head - tail) / 2.0;
  pen = vec4(look.yzw, shape.z * transform[0][0] * pixels.x / 2.0);

  float margin = max(pen.w, 0.5) + 0.5;
  vec2 position;
  if (as_point) {
    // A point is dropped once its centre leaves the view, so it stops at the edge and grows.
    vec2 extent = abs(segment.zw) + margin;
    position = clamp(segment.xy, vec2(0.5), pixels - 0.5);
    vec2 outside = abs(segment.xy - position);
    gl_PointSize = 2.0 * max(extent.x + outside.x, extent.y + outside.y);
    if (any(greaterThan(outside, extent))) {
      position = -pixels;
      gl_PointSize = 1.0;
    }
  } else {
    float half_length = length(segment.zw);
    vec2 along = half_length > 1e-4 ? segment.zw / half_length : vec2(1, 0);
    vec2 corner = quad_corner(gl_VertexID) * vec2(half_length + margin, margin);
    position = segment.xy + corner.x * along + corner.y * vec2(-along.y, along.x);
  }
  gl_Position = vec4(position / pixels * 2.0 - 1.0, 0, 1);
}
