from learnsite.cache import Memory, using
from learnsite.text.markdown.outline import Outline


def test_outlines_of_one_text_share_their_structure_but_not_their_lines():
    with using(Memory()):
        first = Outline("# Title\n")
        first.lines[0] = "changed"
        second = Outline("# Title\n")
    assert second.sections is first.sections
    assert second.lines == ["# Title", ""]
