package snakedoop.words;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Test;

class WordsTest {
  @Test
  void lettersOfEveryLengthInUtf8AreLowercased() {
    assertEquals("aéⱥ𐐨", Words.folded("AÉȺ𐐀").toString());
    assertEquals("istanbul", Words.folded("İSTANBUL").toString());
  }

  @Test
  void onlyTheLastSigmaOfALongerWordIsFinal() {
    assertEquals("σος", Words.folded("ΣΟΣ").toString());
    assertEquals("σ", Words.folded("Σ").toString());
  }

  @Test
  void foldedReturnsNullUnlessTheTextIsOneWord() {
    assertNull(Words.folded("don't"));
    assertNull(Words.folded("x²"));
  }
}
