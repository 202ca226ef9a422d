import pytest


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("one<br>two<br />\nthree<BR/><br>four", "one\ntwo\nthree\n\nfour"),
        ("<i>one</i><br>\ntwo<br><br>three", "one\ntwo\n\nthree"),
        ("<h1>Tea</h1><p>is\n\nun<b>real</b>ly</p>hot", "Tea\n\nis unreally\n\nhot"),
        ("<ul>\n<li>a\n<li>b</ul><div><div>c</div></div><div>d</div>", "a\nb\n\nc\nd"),
        ("<table><tr><th>a<td>b<tr><td>c</table>", "a b\nc"),
        ("<td>a</td><td>b</td>c</div>d", "a b c d"),
        ("<!DOCTYPE html><title>T</title><style>p{}</style><body>a\nb<script>1<2</script>", "a b"),
        ("a<!-- <p>b</p> --> <template>c</template><noscript>d</noscript>e", "a e"),
        ('a<p hidden>b</p><span style="display: none">c</span>d', "a\n\nd"),
        ('<body style="display:none">a</body>', "a"),
        ("<pre>a<div>b\nc</div></pre>", "a\nb\nc"),
        ("<b><p>one</b> two</p><textarea><i></textarea>", "one two\n\n<i>"),
        ("<table><tr hidden=1><td>a<tr><td hidden=1>b<td>c</table><p hidden=1>d<p>e", "c\n\ne"),
        ("<script><!-- w('<script>a</script>b') --></script>c<script src='d'/>e", "c e"),
        ("<pre>a\nb</pre>", "a\nb"),
        ("A <b>post</b>\n\nwith lines", "A post\n\nwith lines"),
        ("caf&eacute;&nbsp;&#x26;&#33; &lt;b&gt; &amp;amp;", "café &! <b> &amp;"),
        ('<a href="?a>b" title=\'<i>\'>link</a><img src=x alt="no">s', "link s"),
        ("<name>Ann</name><city>Oslo</city>", "Ann Oslo"),
        ("<ruby>茶<rt>ちゃ</rt></ruby>碗", "茶碗"),
        ('cut <a href="http://exa', "cut"),
    ],
)
def test_visible_text(cleaned, page, expected):
    assert cleaned(page, html=True) == expected


@pytest.mark.parametrize(
    "text",
    [
        "a < b",
        "I <3 it > all",
        "Ann <me@example.org>",
        "<https://example.org/?a=1&copy=2>",
        "if a<b and c>d",
        "x<y",
        "List<String> <grin>",
        "AT&T R&D &c.",
        "what<?! no",
    ],
)
def test_plain_text_stays(cleaned, text):
    assert cleaned(text, html=True) == text
    assert cleaned(f"<p>{text}</p>", html=True) == text


@pytest.mark.parametrize("text", ["Use a <title> or <script> tag here", "this <!-- is an arrow"])
def test_a_lone_opening_hides_nothing(cleaned, text):
    assert cleaned(text, html=True) == text
