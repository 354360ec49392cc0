in vec2 place;
flat in vec2 half_size;
flat in vec4 paint;
out vec4 colour;

void main() {
  float gap = length(vec2(max(abs(place.x) - half_size.x, 0.0), place.y));
  colour = vec4(paint.rgb, 1) * paint.a * clamp(half_size.y - gap + 0.5, 0.0, min(2.0 * half_size.y, 1.0));
}
