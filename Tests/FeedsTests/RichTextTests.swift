import Feeds
import Testing
import Wire

struct RichTextTests {
  private func json(_ markup: String) -> String {
    String(decoding: RichText(markup: markup).json.bytes, as: UTF8.self)
  }

  @Test func keepsStructure() {
    #expect(
      json("<h2>H</h2><ol><li><a href='https://radio.invalid/x#y'>L</a><li><p>1:02:03</p></ol>")
        == #"[{"type":"heading","spans":[{"text":"H"}]},{"type":"list","ordered":true,"items":"#
        + #"[[{"text":"L","href":"https://radio.invalid/x#y"}],[{"text":"1:02:03","time":3723}]]}]"#
    )
  }

  @Test func dropsWhatRunsOrLoads() {
    let markup = "<script>a<b</script><img src=x><a href=' java\nscript:x' onclick=y>Hi</a>"
    #expect(json(markup) == #"[{"type":"paragraph","spans":[{"text":"Hi"}]}]"#)
    #expect(
      !json("https://me:secret@radio.invalid/ <a href='http://me:secret@x.invalid'>x</a>").contains(
        "secret"))
  }

  @Test func aStrayEndTagStillSeparatesWords() {
    #expect(RichText(markup: "a</br>b</p>c").plain == "a\nb\n\nc")
  }

  @Test func readsPlainText() {
    #expect(RichText(markup: "a <3\r\nb\n\n\n<me>").plain == "a <3\nb\n\n<me>")
    #expect(json("(see https://x.invalid/a_(b)).").contains(#""href":"https://x.invalid/a_(b)""#))
  }

  @Test(arguments: [
    "10:30 am", "9:30-10:30 p.m.", "16:9", "2021-01-21 07:58", "2021-01-21T07:58:00", "1:75",
  ])
  func findsNoTimestamp(text: String) {
    #expect(!json(text).contains("\"time\""))
  }

  @Test(arguments: ["12:34", "(12:34) Tea", "12:34 - Tea", "Tea: 00:12:34.", "Tea–12:34"])
  func findsATimestamp(text: String) {
    #expect(json(text).contains("\"time\":754"))
  }
}
