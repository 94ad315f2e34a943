#import "style.typ": *
#import "front.typ"
#import "back.typ"

#set document(title: book.title, author: book.teller)
#set text(
  font: serif,
  size: size * optical,
  fill: ink,
  lang: if chinese { "zh" } else { "en" },
  region: ("zh-Hans": "cn", "zh-Hant": "tw").at(book.language, default: none),
  top-edge: 0.84em,
  bottom-edge: -0.12em,
  overhang: not chinese,
)
#let leading = if chinese { 0.88em } else { 0.5em }
#set par(
  justify: chinese or not book.large_print,
  // Taiwan's punctuation stands in the middle of a full square, which the cleverer breaker would squeeze.
  linebreaks: if book.language == "zh-Hant" { "simple" } else { "optimized" },
  leading: leading,
  spacing: leading + if chinese { 0.25em } else { 0em },
  first-line-indent: (amount: if chinese { 2em } else { 1.3em }, all: chinese),
)
#show heading: set par(justify: false, leading: 0.5em)
#show heading: set block(spacing: 0pt)
#show heading.where(level: 1): set text(size: size * 1.8, tracking: spaced(0.12em))
#show heading.where(level: 2): set text(size: size * 1.25 * optical)

// A page that was skipped, to begin the next on the right side, stays wholly blank.
#show pagebreak: it => if it.to == none { it } else [#metadata(none)<skip-from>#it#metadata(none)<skip-to>]
#let is-skipped() = query(<skip-from>).zip(query(<skip-to>)).any(((from, to)) => (
  from.location().page() < here().page() and here().page() < to.location().page()
))
#let outer() = if calc.odd(here().page()) { right } else { left }
#let running-head = context {
  let begun = query(heading.where(level: 1)).filter(one => one.location().page() <= here().page())
  if begun.len() > 0 and begun.last().location().page() < here().page() and not is-skipped() {
    let name = if outer() == right { begun.last().body } else { book.title }
    set par(justify: false, first-line-indent: 0pt)
    align(outer(), text(size: small * 0.9, fill: soft, tracking: spaced(0.1em), name))
  }
}
#set page(
  paper: if book.large_print { "a4" } else { "a5" },
  margin: (inside: inside, outside: 148 * u - inside - measure-width, top: 23 * u, bottom: bottom-margin),
  header-ascent: 7 * u,
  footer-descent: 7 * u,
)

#let story-head(story) = block(sticky: true, breakable: false, above: 10 * u, below: 4.5 * u, {
  set par(justify: false, first-line-indent: 0pt, leading: 0.5em)
  let title = {
    [#heading(level: 2, story.title)#label(story.key)]
    block(above: 3 * u, line(length: 8 * u, stroke: 1.2pt + ember))
  }
  if story.link == "" { title } else {
    grid(
      columns: (1fr, auto, auto),
      column-gutter: (4 * u, 0pt),
      align: (left + horizon, right + horizon, right),
      title,
      text(size: small * 0.9, fill: soft, words.listen),
      link(story.link, move(dx: 1.8 * u, image(story.key + ".svg", width: 21 * u, alt: words.listen))),
    )
  }
  if story.ai_written {
    block(above: 4 * u, stroke: 0.5pt + ember, radius: u, inset: 2 * u, text(size: small, fill: ember, words.ai))
  }
})

#let story(story) = {
  story-head(story)
  for paragraph in story.paragraphs { par(paragraph) }
  if story.note != "" { block(width: 100%, align(right, quiet(story.note))) }
  for picture in story.pictures { plate(picture) }
}

#front.cover
#pagebreak(weak: true, to: "odd")
#if book.dedication.len() > 0 { front.dedication }
#front.contents
#pagebreak(weak: true, to: "odd")

#set page(
  numbering: "1",
  header: running-head,
  footer: context if not is-skipped() { align(outer(), quiet(counter(page).display())) },
)
#counter(page).update(1)
#for chapter in book.chapters {
  opening(chapter.key, chapter.title, number: chapter.number)
  for one in chapter.stories { story(one) }
}
#back.album
#back.timeline
#back.people
#back.colophon
