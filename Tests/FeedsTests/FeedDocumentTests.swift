import Core
import Feeds
import Posix
import Testing

struct FeedDocumentTests {
  @Test func readsAnUntidyFeed() throws {
    let feed = try parse(Array(fullFeed.utf8))
    #expect(feed.title == "Café & Cake")
    #expect(feed.picture == "https://radio.invalid/cover.png")
    #expect(feed.nextPage == feedAddress + "?page=2")
    #expect(feed.episodes.map(\.title) == ["Tea & toast", "Second"])
    #expect(feed.episodes.map(\.audio) == ["https://radio.invalid/files/one.mp3?a=1&b=2&c=3", nil])
    #expect(feed.episodes.map(\.duration.seconds) == [3723, nil])
    let first = try #require(feed.episodes.first)
    #expect(first.description == "<p>At 12:34<br>see <a href=\"notes\">this</a>\u{A0}</p>")
    #expect(first.chaptersAddress == "https://radio.invalid/files/one.json")
    #expect(first.chapters.map(\.start.seconds) == [0, 60.5])
  }

  @Test func readsAtomAndRDF() throws {
    let atom = """
      <a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:entry><a:title type="html">&lt;b>Hi&lt;/b></a:title>
      <a:content type="xhtml"><p>1 &lt; 2</p></a:content><a:link rel="enclosure" href="x.opus"/></a:entry></a:feed>
      """
    let entry = try #require(try parse(Array(atom.utf8)).episodes.first)
    #expect(entry.title == "Hi" && entry.description == "<p>1 &lt; 2</p>" && entry.audio != nil)
    let rdf = "<rdf:RDF><channel><title>R</title></channel><item><title>I</title></item></rdf:RDF>"
    #expect(try parse(Array(rdf.utf8)).episodes.map(\.title) == ["I"])
  }

  @Test func readsEveryEncoding() throws {
    let little = fullFeed.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    let big = fullFeed.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
    let latin = fullFeed.utf16.map { UInt8($0) }
    let untidy = Array("\u{FEFF}\n\u{1}\(fullFeed)".utf8)
    for bytes in [little, [0xFF, 0xFE] + little, big, [0xFE, 0xFF] + big, latin, untidy] {
      #expect(try parse(bytes) == parse(Array(fullFeed.utf8)))
    }
    let cyrillic = rss("<title>12</title>").map { $0 == 0x31 ? 0xC4 : $0 == 0x32 ? 0xE0 : $0 }
    #expect(try parse(cyrillic, type: "text/xml; charset=Windows-1251").title == "Да")
    #expect(try parse("<?xml encoding='cp1251'?>".utf8 + cyrillic).title == "Да")
  }

  @Test(arguments: ["é", "🎧", "Да"], [0, 5000])
  func aLittleUTF8IsNotMisread(title: String, wordsBefore: Int) throws {
    let description = String(repeating: "the and ", count: wordsBefore / 2)
    let feed = rss("<description>\(description)</description><title>\(title)</title>")
    #expect(try parse(feed).title == title)
    #expect(try parse(feed, type: "text/xml; charset=ISO-8859-1").title == title)
    let declared = "<?xml version='1.0' encoding='utf-8'?>".utf8 + feed
    #expect(try parse(declared, type: "text/xml; charset=windows-1251").title == title)
  }

  @Test func expandsNoEntities() throws {
    let dtd = #"<!DOCTYPE rss [<!ENTITY a "<feed>"><!ENTITY b SYSTEM "absent.txt">]>"#
    #expect(try parse(dtd.utf8 + rss("<title>&a;&b;&#146;</title>")).title == "&a;&b;’")
  }

  @Test func keepsTheWholeItemsOfACutFeed() throws {
    #expect(try parse(Array(fullFeed.utf8.dropLast(25))).episodes.count == 1)
  }

  @Test func closesTagsLeftOpen() throws {
    let item = try episode("<enclosure url='a.mp3'><itunes:image href='a.png'>")
    #expect(item?.title == "T" && item?.audio != nil && item?.picture != nil)
    #expect(try parse(rss("<item><title>A<item><title>B")).episodes.map(\.title) == ["A", "B"])
  }

  @Test func aStrayEndTagClosesNothing() throws {
    let items = try episodes("<title>A</title></p></b></i>", "<title>B &lt;3</title>")
    #expect(items.map(\.title) == ["A", "B <3"])
  }

  @Test func readsCDATAOnlyOutsideComments() throws {
    let item = try episode("<!-- <![CDATA[ --><description><![CDATA[<!-- &amp;]]></description>")
    #expect(item?.description == "<!-- &amp;")
  }

  /// The parser reads about 4,000 bytes at a time.
  @Test func readsALongAddressWhereverItFalls() throws {
    let path = String(repeating: "a", count: 400)
    for padding in 3500..<3600 {
      let fields = String(repeating: " ", count: padding) + "<enclosure url='/\(path)?a&#38;b'/>"
      #expect(try episode(fields)?.audio == "https://radio.invalid/\(path)?a&b")
    }
  }

  @Test func keepsTheNewestUpToTheLimit() throws {
    let items = (1...3).map { "<item><title>\($0)</title><pubDate>2020-01-0\($0)</pubDate></item>" }
    #expect(try parse(rss(items.joined()), limit: 2).episodes.map(\.title) == ["2", "3"])
  }

  @Test(arguments: [
    (" \n", "it is empty"), ("<!doctype html><p>Hi", "it is a web page"),
    ("<html><body>", "it is a web page"), ("{}", "it is neither RSS nor Atom"),
    ("<opml/>", "it is an OPML list of feeds"), ("<rss/>", "it has no channel"),
  ])
  func saysWhyItIsNoFeed(text: String, reason: String) {
    #expect(throws: Failure(reason)) { try parse(Array(text.utf8)) }
  }

  @Test func prefersAudioThatPlays() throws {
    let files =
      "<enclosure url='a.jpg'/><enclosure url='b.wma'/><enclosure url='c' type='x-audio/MP3'/>"
    #expect(try episode(files)?.audio == "https://radio.invalid/shows/c")
    #expect(
      try episode("<enclosure url='v.mp4' type='video/mp4'/>")?.audio?.hasSuffix("v.mp4") == true)
    #expect(
      try episode("<enclosure url='v.WEBM'/><enclosure url='d'/>")?.audio?.hasSuffix("d") == true)
    #expect(try episode("<enclosure url='notes.pdf'/>")?.audio == nil)
    let media = "<media:group><media:content url='m.flac' duration='9'/></media:group>"
    #expect(try episode(media)?.duration.seconds == 9)
  }

  @Test func keysOutliveTrackingAndNewItems() throws {
    let plain = try episode("<enclosure url='http://cdn.invalid/1.mp3?ad=1'/>")
    let counted = try episode("<enclosure url='https://count.invalid/r/cdn.invalid/1.mp3?ad=2'/>")
    #expect(plain?.key == counted?.key)
    let old = "<guid>g</guid><title>Old</title>"
    let new = "<guid>g</guid><title>New</title>"
    let keys = try episodes(new, old, old).map(\.key)
    #expect(keys.count == 2 && keys[0] != keys[1])
    #expect(try episodes(old).map(\.key) == keys.suffix(1))
  }

  @Test(arguments: [
    "Thursday, 21 January 2021 02:58 EST", "2021-01-21T18:28:00.5+10:30", "21 Jan 21 07:58:00",
    "Jan 21st, 2021 7:58 AM", "Thu Jan 21 07:58:00 UTC 2021", "21.01.2021 08:58 GMT+1",
    "mar, 21 ene 2021 07:58:00 Z", "1/21/2021 07:58", "1611215880",
    "20210121T07:58:00Z", "21/1/2021 07:58", "2021 Jan 21 7:58", "20-Jan-2021 11:58 pm -0800",
  ])
  func readsOddDates(text: String) throws {
    #expect(
      try episode("<pubDate>\(text)</pubDate>")?.published.map(isoDate) == "2021-01-21T07:58:00Z")
  }

  @Test(arguments: ["01/02/2024", "30 Feb 2020", "soon", "99999999999999999999"])
  func guessesNoDate(text: String) throws {
    #expect(try episode("<pubDate>\(text)</pubDate>")?.published == nil)
  }

  @Test(arguments: ["3723", "62:03", " 1:2:3 ", "3723.0", "1 hr 2 min 3 sec", "PT1H2M3S"])
  func readsOddDurations(text: String) throws {
    #expect(try episode("<itunes:duration>\(text)</itunes:duration>")?.duration.seconds == 3723)
  }

  @Test func findsAPagesFeed() {
    let page = """
      <link type="application/rss+xml" href="/comments"><LINK REL=alternate TYPE=application/rss+xml HREF=/f?a&amp;b>
      """
    #expect(
      FeedDocument.link(inPage: Array(page.utf8), at: feedAddress) == "https://radio.invalid/f?a&b")
  }

  @Test func readsJSONChapters() throws {
    let json = """
      {"chapters": [{"startTime": 9.5, "title": "B"}, {"startTime": "0:01", "title": "A"},
      {"startTime": 1e999}, {"startTime": 3, "toc": false}]}
      """
    #expect(
      try FeedChapter.list(parsing: Array(json.utf8), at: feedAddress).map(\.title) == ["A", "B"])
  }

  @Test func readsTheOPMLThatItWrites() throws {
    let outlines = [OPML.Outline(title: "\"Q\" & <A>", address: "https://radio.invalid/?a=1&b=2")]
    #expect(try OPML.parse(OPML.write(outlines + outlines), limit: 9) == outlines)
  }
}
