package dev.mart.common.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import com.google.common.collect.ImmutableSet;
import com.google.common.graph.Traverser;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
    @Test
    void everyKindOfValueArrivesAsItLeft() {
        for (Value value : List.of(
                Value.NULL,
                Value.of(Long.MIN_VALUE),
                Value.of(Double.NaN),
                Value.of(-0.0),
                Value.of(new BigDecimal("1.500")),
                Value.of(new BigDecimal("9".repeat(2000))),
                Value.of("größe 🙂"),
                Value.of(""),
                new Value.Interval(-1, 2, 3))) {
            assertThat(RecordCodec.decode(Value.class, RecordCodec.encode(Value.class, value)))
                    .isEqualTo(value);
        }
    }

    @Test
    void aPlanKeepsItsNestedSealedTypes() {
        Expression column = new Expression.ColumnRef(0, SqlType.decimal(12, 2));
        PlanNode scan =
                new Scan(UUID.randomUUID(), "sale", false, List.of(3), List.of(new Column("amount", column.type())));
        Expression condition = new Expression.Or(List.of(
                new Expression.IsNull(column),
                new Expression.Comparison(
                        ComparisonOperator.LESS, column, new Expression.Parameter(0, SqlType.NUMERIC))));
        PlanNode plan = new Exchange(Exchange.Kind.REPARTITION, new Filter(scan, condition), List.of(0));

        assertThat(RecordCodec.decode(PlanNode.class, RecordCodec.encode(PlanNode.class, plan)))
                .isEqualTo(plan);
    }

    /// The codec knows a record by its simple name, which two records of one sealed interface might share.
    @Test
    void theRecordsOfEachSealedInterfaceHaveDistinctNames() {
        for (Class<?> sealed : List.of(Request.class, Reply.class, PlanNode.class, Expression.class, Value.class)) {
            Set<Class<?>> family = ImmutableSet.copyOf(Traverser.<Class<?>>forGraph(
                            type -> type.isSealed() ? List.of(type.getPermittedSubclasses()) : List.of())
                    .breadthFirst(sealed));
            assertThat(family)
                    .allMatch(type -> type.isSealed() || type.isRecord())
                    .extracting(Class::getSimpleName)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void byteArraysTravelAsUncopiedAttachments() {
        byte[] header = {1, 2};
        byte[] block = new byte[1 << 20];
        Reply reply = new Reply.Segments(
                List.of(new SegmentData(new SegmentId(UUID.randomUUID(), 0, 0), header, List.of(block))));

        List<byte[]> pieces = RecordCodec.encode(Reply.class, reply);

        assertThat(pieces.getFirst()).hasSizeLessThan(200);
        assertThat(((Reply.Segments) RecordCodec.decode(Reply.class, pieces))
                        .segments()
                        .getFirst()
                        .blocks()
                        .getFirst())
                .isSameAs(block);
    }

    @Test
    void aMessageCannotNameAClass() throws IOException {
        byte[] smile = new SmileMapper().writeValueAsBytes(Map.of(Request.GetStatus.class.getName(), Map.of()));

        assertThatThrownBy(() -> RecordCodec.decode(Request.class, List.of(smile)))
                .isInstanceOfSatisfying(
                        SqlError.class, error -> assertThat(error.state()).isEqualTo(SqlState.PROTOCOL_VIOLATION));
    }
}
