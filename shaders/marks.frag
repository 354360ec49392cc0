uniform float trail_start;
flat in vec4 segment;
flat in vec4 pen;
out vec4 colour;

void main() {
  vec2 offset = gl_FragCoord.xy - segment.xy;
  float square = dot(segment.zw, segment.zw);
  float along = clamp(dot(offset, segment.zw) / max(square, 1e-8), -1.0, 1.0);
  float drawn = max(pen.w, 0.5);
  float cover = clamp(drawn + 0.5 - length(offset - along * segment.zw), 0.0, 1.0);
  // The soft edge adds area, most of all to marks thinner than a pixel. Paler ink keeps the tone.
  float strip = 4.0 * sqrt(square);
  cover *= pen.w * (3.14159 * pen.w + strip) / (3.14159 * (drawn * drawn + 1.0 / 12.0) + drawn * strip);
  if (trail_start >= 0.0) {
    // A trail fades towards its tail, and a longer one spreads the same ink more thinly.
    float radii = sqrt(square) / pen.w;
    cover *= (along + 1.0) / 2.0 * min(radii / 2.0, 1.0) * 6.0 / (7.0 + radii / 4.0);
  }
  colour = vec4(pen.rgb, 1) * cover;
}
