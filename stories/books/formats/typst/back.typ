// The album, the timeline, the people and the colophon.
#import "style.typ": *

#let album = if book.album.len() > 0 {
  opening("album", words.album)
  for picture in book.album { plate(picture) }
}

#let timeline = if book.timeline.len() > 0 {
  opening("timeline", words.timeline)
  set par(justify: false, first-line-indent: 0pt, leading: 0.55em)
  let row(time, body, dot: none, sticky: false) = block(spacing: 0pt, breakable: false, sticky: sticky, grid(
    columns: (34%, 66%),
    inset: (x, _) => (y: 0.31em) + if x == 0 { (right: 1em) } else { (left: 1em) },
    stroke: (x, _) => if x == 1 { (left: 0.6pt + rule) },
    align(right, time),
    { place(dx: -1em - 0.16em, dy: 0.34em, circle(radius: 0.16em, fill: dot, stroke: none)); body },
  ))
  for period in book.timeline {
    if period.title != "" { row(none, pad(top: 0.25em, text(fill: ember, strong(period.title))), sticky: true) }
    for moment in period.moments {
      let page = if moment.key != "" [#leader#page-of(moment.key)]
      row(text(size: 0.94em, fill: soft, moment.time), text(size: 0.94em)[#moment.title#page], dot: ember)
    }
  }
}

#let people = if book.people.len() > 0 {
  opening("people", words.people)
  set par(justify: false, first-line-indent: 0pt, leading: 0.65em)
  for person in book.people {
    let pages = context {
      let numbers = person.keys.map(key => counter(page).at(label(key)).first()).dedup()
      quiet(numbers.map(str).join(if chinese { "、" } else { ", " }))
    }
    let about = {
      block(below: 0.7em)[#strong(person.name)#leader#pages]
      text(size: small * optical * 1.08, fill: soft, person.quote)
    }
    // No one is left alone on the last page.
    let is-near-end = person in book.people.slice(calc.max(book.people.len() - 3, 0), -1)
    block(breakable: false, sticky: is-near-end, spacing: 1.2em, if person.picture == none { about } else {
      grid(columns: (auto, 1fr), gutter: 4 * u, fitted(person.picture, 26 * u, 26 * u), about)
    })
  }
}

#let colophon = {
  // The last page of a sheet, so that the book has an even number.
  pagebreak(weak: true, to: "even")
  page(header: none, footer: none, {
    set align(center + bottom)
    set par(justify: false, first-line-indent: 0pt, spacing: 1em, leading: 0.7em)
    image("hearth.svg", width: 16 * u)
    block(above: 5 * u, below: 5 * u, strong(book.title))
    for line in book.colophon { par(quiet(line)) }
  })
}
