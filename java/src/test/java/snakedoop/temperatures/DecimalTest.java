package snakedoop.temperatures;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DecimalTest {
  @Provide
  Arbitrary<BigDecimal> decimals() {
    BigDecimal largest = new BigDecimal("999999999999999999.999999999");
    return Arbitraries.bigDecimals().between(largest.negate(), largest).ofScale(9);
  }

  @Property(seed = "1")
  void parsesAndComparesLikeBigDecimal(
      @ForAll("decimals") BigDecimal a, @ForAll("decimals") BigDecimal b) {
    Decimal read = parse(a);
    assertEquals(
        0, BigDecimal.valueOf(read.billionths, 9).add(BigDecimal.valueOf(read.whole)).compareTo(a));
    assertEquals(a.compareTo(b) >= 0, read.isAtLeast(parse(b)));
  }

  private static Decimal parse(BigDecimal value) {
    byte[] cell = ("," + value.stripTrailingZeros().toPlainString() + ",1").getBytes(US_ASCII);
    return new Decimal().parse(cell, 1, cell.length - 2);
  }
}
