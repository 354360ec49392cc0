// A quad around each segment, with room for its round ends.
layout(location = 0) in vec4 ends;
layout(location = 1) in vec4 ink;
layout(location = 2) in float width;
uniform mat4 transform;
uniform vec2 pixels;
out vec2 place;  // In pixels, along the segment and across it.
flat out vec2 half_size;
flat out vec4 paint;

void main() {
  vec2 from = (transform * vec4(ends.xy, 0, 1)).xy * pixels / 2.0;
  vec2 to = (transform * vec4(ends.zw, 0, 1)).xy * pixels / 2.0;
  vec2 along = normalize(to - from + vec2(1e-6, 0));
  half_size = vec2(distance(from, to), width * transform[0][0] * pixels.x / 2.0) / 2.0;
  place = quad_corner(gl_VertexID) * (vec2(half_size.x, 0) + half_size.y + 1.0);
  paint = ink;
  vec2 position = (from + to) / 2.0 + place.x * along + place.y * vec2(-along.y, along.x);
  gl_Position = vec4(2.0 * position / pixels, 0, 1);
}
