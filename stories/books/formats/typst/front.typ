// The cover, the dedication and the contents.
#import "style.typ": *

#let cover = page(margin: 9 * u, header: none, footer: none, {
  set align(center + horizon)
  set par(justify: false, first-line-indent: 0pt, leading: 0.55em)
  // Her name is not broken across lines, unless it is too long for one.
  show: all => if book.teller == "" { all } else { show book.teller: box; all }
  let long = book.title.len() > if chinese { 27 } else { 36 }
  let title = text(size: if long { 8.2 } else { 10.2 } * u, weight: "bold", tracking: spaced(0.08em), book.title)
  // Nothing touches the paper's edge, so the file needs no bleed and prints at home too.
  block(width: 100%, height: 100%, fill: cream, inset: 4 * u, block(
    width: 100%,
    height: 100%,
    stroke: 0.7pt + ember,
    inset: (x: 8 * u, y: 11 * u),
    {
      v(1fr)
      if book.cover == none {
        image("hearth.svg", width: 40 * u)
      } else {
        block(fill: white, stroke: 0.4pt + rule, inset: 2.4 * u, fitted(book.cover, 90 * u, 76 * u))
      }
      block(above: 13 * u, title)
      if book.subtitle != "" { block(above: 6.5 * u, text(size: 4.6 * u, fill: soft, book.subtitle)) }
      block(above: 8 * u, ornament)
      v(1.3fr)
      text(size: 4.6 * u, tracking: spaced(0.15em), words.told_by)
    },
  ))
})

#let dedication = page(header: none, footer: none, {
  set align(center)
  set par(justify: false, first-line-indent: 0pt, spacing: 1.3em)
  v(1fr)
  block(width: 88%, for line in book.dedication { par(text(style: if chinese { "normal" } else { "italic" }, line)) })
  block(above: 9 * u, ornament)
  v(1.8fr)
})

#let listing(scale) = {
  set text(size: scale * 1em)
  let row(key, title) = [#link(label(key), title)#leader#page-of(key)]
  for chapter in book.chapters {
    let number = text(fill: ember, chapter.number)
    block(above: 1.05em, below: 0.65em, sticky: true, link(label(chapter.key), strong[#number#h(0.8em)#chapter.title]))
    for story in chapter.stories {
      // The last story keeps the closing sections company, so that they never stand alone on a page.
      let is-last = story == book.chapters.last().stories.last()
      block(spacing: 0.58em, inset: (left: 1em), sticky: is-last, text(size: 0.94em, row(story.key, story.title)))
    }
  }
  block(above: 1.1em, breakable: false, for name in ("album", "timeline", "people") {
    if book.at(name).len() > 0 { block(spacing: 0.7em, row(name, strong(words.at(name)))) }
  })
}

#let contents = {
  opening("contents", words.contents)
  set par(justify: false, first-line-indent: 0pt, leading: 0.6em)
  // Contents that are a little too long for their page are set a little smaller.
  context {
    let room = page.height - bottom-margin - here().position().y - 10 * u
    let fits(scale) = measure(listing(scale), width: measure-width).height <= room
    listing((1, 0.96, 0.92, 0.88).filter(fits).at(0, default: 1))
  }
}
