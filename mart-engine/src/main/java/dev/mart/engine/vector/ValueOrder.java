package dev.mart.engine.vector;

/// Compares single values, for loops that cannot know their vectors' forms.
public final class ValueOrder {
    private ValueOrder() {}

    /// Compares two values of one layout, neither of them NULL.
    public static int compare(FlatVector left, int leftRow, FlatVector right, int rightRow) {
        return switch (left) {
            case LongVector longs -> Long.compare(longs.values()[leftRow], ((LongVector) right).values()[rightRow]);
            case DoubleVector doubles ->
                DoubleVector.compare(doubles.values()[leftRow], ((DoubleVector) right).values()[rightRow]);
            case TextVector text -> text.compare(leftRow, (TextVector) right, rightRow);
            case IntervalVector spans -> spans.compare(leftRow, (IntervalVector) right, rightRow);
            case DecimalVector compact
            when right instanceof DecimalVector other && other.scale() == compact.scale() ->
                Long.compare(compact.unscaled()[leftRow], other.unscaled()[rightRow]);
            case DecimalVector _, BigDecimalVector _ ->
                BigDecimalVector.decimalAt(left, leftRow).compareTo(BigDecimalVector.decimalAt(right, rightRow));
        };
    }
}
