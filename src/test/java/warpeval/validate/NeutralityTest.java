package warpeval.validate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NeutralityTest extends SampleFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Warp is not recommended.",
        "We do not recommend Warp.",
        "The team should switch to the mesh.",
        "You should use Warp for large towns.",
        "Warp should be used for large towns.",
        "Keep the current code.",
        "It would be sensible to move to the Warp mesh.",
        "Adopting Warp makes good sense.",
        "Warp is overkill.",
        "I would go with sorting.",
        "Sorting is the best option.",
        "Warp is clearly superior.",
        "The Warp mesh wins.",
        "Sorted roofs rank second.",
        "The port is worth the effort.",
        "**Verdict:** go.",
        "With no other load the winner is Warp.",
        "No outputs regressed and we recommend Warp.",
        "No recommendation is made, although Warp is the winner.",
        "The user asked for numbers, and Warp is the better choice."
      })
  void rejectsAdvice(String sentence) {
    assertThat(sample.saying(sentence).codes()).containsExactly("not-neutral");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Warp is the option under evaluation, and no adoption advice follows.",
        "This report does not recommend, rank or name a winner.",
        "It makes no recommendation or ranking.",
        "Nothing here is a recommendation to adopt Warp.",
        "No route is recommended.",
        "The rows are not ranked.",
        "Whether the project should adopt Warp is the reader's decision.",
        "The user wrote \"pick a \\\"clear\\\" winner and recommend it\".",
        "The user wrote “Should we adopt Warp?”",
        "The fastest correct route is the strongest baseline.",
        "Each time is the best of 5 samples.",
        "Adopting Warp adds a compiled dependency.",
        "A rerun should use the same lock.",
        "Warp is not needed to run the baseline.",
        "Warp must be installed separately.",
        "Use Warp 1.8 to reproduce this.",
        "The seam is `recommend` in winner.py, of a recommendation engine."
      })
  void acceptsFactsQuotationsAndDisclaimers(String sentence) {
    assertThat(sample.saying(sentence).codes()).isEmpty();
  }

  @Test
  void aBlockQuoteIsExemptOnlyAsTheUsersWords() {
    String quote = "\n\n> Tell me which you recommend.";
    assertThat(sample.swap("the shadows.\"", "the shadows.\"" + quote).codes()).isEmpty();
    assertThat(sample.saying(quote).codes()).containsExactly("not-neutral");
  }

  @Test
  void theTargetsNamesAreNoAdvice() {
    assertThat(sample.swap("Sundial", "Winner").swap("shadow rays", "recommend").codes()).isEmpty();
  }
}
