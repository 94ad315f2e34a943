// The manuscript, and the measures, colours and small parts that every page shares.
// Its strings are only ever shown: never pass one to `eval`, and no path but those that Weilu itself named.
#let book = json("book.json")
#let words = book.words
#let chinese = book.language != "en"

// A5, or A4 for large print. Lengths are in `u`, a millimetre of the A5 page.
#let u = if book.large_print { 210mm / 148 } else { 1mm }
#let size = if book.large_print { 19pt } else { 12pt }
#let small = if book.large_print { 16pt } else { 9.5pt }
// A whole number of characters, so that Chinese lines need no stretching.
#let measure-width = if book.large_print { 24 * size } else { 26 * size }
#let inside = 21 * u
#let bottom-margin = 22 * u

#let ink = black
#let soft = rgb("#5b4d41")
#let ember = rgb("#9c3d18")
#let rule = rgb("#cdbba2")
#let cream = rgb("#f8f0e2")

#let cjk = if book.language == "zh-Hant" { "TC" } else { "SC" }
#let noto = ("Noto Serif CJK " + cjk, "Noto Sans CJK " + cjk)
#let serif = if chinese { noto + ("Libertinus Serif",) } else { ("Libertinus Serif",) + noto }
#let spaced(amount) = if chinese { amount } else { 0pt }
// Libertinus is small on its body.
#let optical = if chinese { 1 } else { 1.08 }

#let quiet(body) = text(size: small * optical, fill: soft, body)
#let page-of(key) = context link(label(key), str(counter(page).at(label(key)).first()))
#let leader = box(width: 1fr, inset: (x: 0.4em), text(fill: rule, font: "Libertinus Serif", repeat(gap: 0.3em)[.]))

#let ornament = box(stack(
  dir: ltr,
  spacing: 2.2 * u,
  ..(
    line(length: 11 * u, stroke: 0.5pt + rule),
    rotate(45deg, square(size: 1.5 * u, fill: ember)),
    line(length: 11 * u, stroke: 0.5pt + rule),
  ).map(part => align(horizon, part)),
))

// A small scan is not blown up past 110 pixels to the inch of an A5 page.
#let fitted(picture, width, height) = {
  let wide = calc.min(width, height * picture.width / picture.height, picture.width * 0.23 * u)
  image(picture.file, width: wide, alt: if picture.caption == "" { words.photo } else { picture.caption })
}

// A photo reserves a modest height, and grows into whatever its page has left over, so that it leaves no gap.
#let plate(picture) = context {
  set par(justify: false, first-line-indent: 0pt, leading: 0.6em)
  let mount = 1.2 * u
  let caption = if picture.caption != "" {
    block(width: measure-width, spacing: 0pt, inset: (top: 2.6 * u, x: 4 * u), quiet(picture.caption))
  }
  let fixed = measure(caption).height + 2 * mount
  let sized(height) = fitted(picture, measure-width - 2 * mount, height)
  let least = measure(sized(if picture.height > picture.width { 66 * u } else { 56 * u })).height
  block(height: least + fixed, breakable: false, above: 6 * u, below: 0pt)
  block(height: 1fr, width: 100%, spacing: 0pt, layout(spare => place(top + center, dy: -least - fixed, block(
    width: 100%,
    height: least + fixed + spare.height,
    align(center, {
      v(1fr)
      block(stroke: 0.4pt + rule, inset: mount, spacing: 0pt, sized(calc.min(least + spare.height, 125 * u)))
      caption
      v(2fr)
    }),
  ))))
}

// Begins a chapter or a closing section on a new page.
#let opening(key, title, number: none) = {
  pagebreak(weak: true)
  block(width: 100%, sticky: true, inset: (top: 7 * u), below: 10 * u, {
    set align(center)
    set par(justify: false, first-line-indent: 0pt)
    if number != none { block(below: 5.5 * u, text(size: small * 1.1, fill: ember, tracking: 0.25em, upper(number))) }
    [#heading(level: 1, title)#label(key)]
    block(above: 6 * u, ornament)
  })
}
