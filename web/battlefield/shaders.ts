/**
 * Each shape is one quad whose edge is worked out for each pixel, so it is smooth at any zoom with no
 * multisampling, which software WebGL cannot afford. `place` and `form` are a shape's own numbers.
 */
function program(place: string, paint: string): { vertex: string; fragment: string } {
  const shared = "precision highp float; varying vec2 local; varying vec4 size; varying vec4 tint;";
  return {
    vertex: `${shared}
      attribute vec2 aPosition; attribute vec4 place; attribute vec3 form; attribute vec4 colour;
      uniform vec2 centre; uniform vec2 halfScreen; uniform float scale; uniform float down;
      void main() {
        vec2 origin = (place.xy - centre) * scale;
        vec2 ahead = vec2(1.0, 0.0);
        ${place}
        vec2 pixel = origin + ahead * local.x + vec2(-ahead.y, ahead.x) * local.y;
        gl_Position = vec4(pixel / halfScreen * vec2(1.0, -down), 0.0, 1.0);
        tint = colour;
      }`,
    fragment: `${shared}
      uniform float density;
      float inside(float edge) { return clamp(0.5 - edge * density, 0.0, 1.0); }
      void main() { ${paint} }`,
  };
}

/** A disc with a point in front. place: position, facing. form: radius in metres, stretch, rim in pixels. */
export const UNIT = program(
  `float radius = max(form.x * scale, 1.5 + form.z);
   if (dot(place.zw, place.zw) > 0.0) ahead = normalize(place.zw);
   size = vec4(radius, radius * form.y, form.z, 0.0);
   local = aPosition * (vec2(radius * 1.42 + size.y, radius) + form.z + 0.75);`,
  `vec2 p = vec2(local.x - clamp(local.x, -size.y, size.y), abs(local.y));
   float edge = (p.x > p.y ? (p.x + p.y) * 0.7071 : length(p)) - size.x;
   vec3 body = tint.rgb * (0.95 + 0.2 * p.x / size.x);
   vec3 rimmed = mix(body, vec3(1.0), min(size.z, 1.0) * (1.0 - inside(edge)));
   gl_FragColor = vec4(min(rimmed, 1.0), 1.0) * tint.a * inside(edge - size.z);`,
);

/** place: centre, pixels added to the radius, unused. form: radius in metres, line in pixels, the fill's opacity. */
export const RING = program(
  `size = vec4(form.x * scale + place.z, form.y * 0.5, form.z, 0.0);
   local = aPosition * (size.x + size.y + 0.75);`,
  `float edge = length(local) - size.x;
   gl_FragColor = vec4(tint.rgb, 1.0) * tint.a * max(inside(abs(edge) - size.y), size.z * inside(edge));`,
);

/** place: both ends. form: width in pixels, the share of it that is gaps, unused. */
export const LINE = program(
  `vec2 span = (place.zw - place.xy) * scale;
   float reach = length(span);
   if (reach > 0.0) ahead = span / reach;
   size = vec4(form.x * 0.5, form.y, 0.0, 0.0);
   local = vec2((aPosition.x + 1.0) * 0.5 * reach, aPosition.y * (size.x + 0.75));`,
  `float dash = step(size.y, fract(local.x * 0.1));
   gl_FragColor = vec4(tint.rgb, 1.0) * tint.a * dash * inside(abs(local.y) - size.x);`,
);
