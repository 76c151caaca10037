import Feeds
import Posix

let feedAddress = "https://radio.invalid/shows/feed.xml"

func parse(_ bytes: [UInt8], type: String? = nil, limit: Int = 100) throws(Failure) -> FeedDocument
{
  try FeedDocument(parsing: bytes, at: feedAddress, contentType: type, episodeLimit: limit)
}

func rss(_ channel: String) -> [UInt8] { Array("<rss><channel>\(channel)</channel></rss>".utf8) }

func episodes(_ items: String...) throws -> [FeedItem] {
  try parse(rss(items.map { "<item>\($0)</item>" }.joined())).episodes
}

func episode(_ fields: String) throws -> FeedItem? {
  try episodes(fields + "<title>T</title>").first
}

let fullFeed = """
  <?xml version="1.0" encoding="UTF-8"?>
  <rss xmlns:i="https://www.iTunes.com/DTDs/Podcast-1.0.dtd" xmlns:c="http://podlove.org/simple-chapters/">
  <channel><title>Café & Cake</title><i:image href="../cover.png"/><atom:link rel="next" href="?page=2"/>
  <item xml:base="/files/"><guid>one</guid><title><![CDATA[Tea &amp; toast]]></title>
  <pubDate>Thu, 21 Jan 2021 08:58:00 +0100</pubDate><i:duration>1:02:03</i:duration>
  <description><p>At 12:34<br>see <a href=notes>this</a>&nbsp;</description>
  <enclosure url="one.mp3?a=1&b=2&amp;c=3"/><podcast:chapters url="one.json"/>
  <c:chapters><c:chapter start="01:00.5" title="B"/><c:chapter start="0" title="A"/></c:chapters></item>
  <item><title>Second</title></item></channel></rss>
  """
