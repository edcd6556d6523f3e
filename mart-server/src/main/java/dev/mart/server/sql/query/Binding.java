package dev.mart.server.sql.query;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.View;
import dev.mart.common.catalog.ViewSource;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.engine.value.TimeZones;
import dev.mart.server.sql.Read;
import dev.mart.server.sql.SessionContext;
import dev.mart.server.sql.StatementLimits;
import dev.mart.server.system.Directory;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What is learnt and counted while one statement is bound.
public final class Binding {
    private final Catalog catalog;
    private final SessionContext session;
    private final ParameterTypes parameters;
    private final Typing typing;
    private final Supplier<ZoneId> zone;
    private final Supplier<Directory> directory;
    private final Set<UUID> dependencies = new LinkedHashSet<>();
    private final Set<Read> reads = new LinkedHashSet<>();
    private @Nullable Securable currentView;
    private int columnLookUps;
    private final Set<SourceColumn> usedColumns = new HashSet<>();
    private int sessionReads;
    private int clockReads;
    private int volatileCalls;
    private int signals;
    private int sharedPlans;
    private long termsBound;
    private long termsInPlan;
    private int depth;

    public Binding(Catalog catalog, SessionContext session, ParameterTypes parameters) {
        this.catalog = catalog;
        this.session = session;
        this.parameters = parameters;
        zone = Suppliers.memoize(() -> TimeZones.ofSetting(session.setting("timezone")));
        directory = Suppliers.memoize(() -> new Directory(
                catalog, searchPath().schemas(), searchPath().searched(), session.role(), session::server));
        typing = new Typing(parameters, zone, this::transactionStart, this::readDirectory);
    }

    public Catalog catalog() {
        return catalog;
    }

    public SearchPath searchPath() {
        return SearchPath.of(catalog, session);
    }

    public Typing typing() {
        return typing;
    }

    /// The tables and views that the statement itself names.
    public List<UUID> dependencies() {
        return List.copyOf(dependencies);
    }

    /// What a view of the statement's query must remember of its [#dependencies].
    public Map<UUID, ViewSource> viewSources() {
        return Maps.toMap(dependencies, id -> {
            Relation relation = catalog.relation(id).orElseThrow();
            List<ViewSource.Place> places = new ArrayList<>();
            if (relation instanceof Table table) {
                for (ColumnDefinition column : table.definition().columns()) {
                    int block = table.definition().storage().block(places.size());
                    places.add(new ViewSource.Place(
                            column.name(), block, usedColumns.contains(new SourceColumn(id, block))));
                }
            } else if (relation instanceof View view) {
                view.columns().forEach(column -> places.add(new ViewSource.Place(column.name(), places.size(), true)));
            }
            return new ViewSource(relation.qualifiedName(), places);
        });
    }

    /// How often a value was taken that may be another at the next execution.
    public int sessionReads() {
        return sessionReads;
    }

    /// Call it once all of the statement has been bound.
    public List<SqlType> parameterTypes() {
        return parameters.finish();
    }

    public boolean hasParameters() {
        return !parameters.isEmpty();
    }

    /// The tables and views whose rows the statement reads, in the order in which it comes to them.
    public List<Read> reads() {
        return List.copyOf(reads);
    }

    public void noteRead(Relation relation) {
        reads.add(new Read(Securable.of(relation), currentView));
    }

    /// Binds the text of a view, which reads with the rights of the view's owner.
    <T> T within(View view, Supplier<T> binder) {
        Securable outer = currentView;
        currentView = Securable.of(view);
        T bound = binder.get();
        currentView = outer;
        return bound;
    }

    public SessionContext readSession() {
        sessionReads++;
        return session;
    }

    Instant transactionStart() {
        clockReads++;
        return readSession().transactionStart();
    }

    /// Whether all the [#sessionReads] took values that last until the transaction ends.
    public boolean holdsForTransaction() {
        return sessionReads == clockReads;
    }

    Directory readDirectory() {
        sessionReads++;
        return directory.get();
    }

    ParameterTypes parameters() {
        return parameters;
    }

    ZoneId zone() {
        return zone.get();
    }

    void dependOn(Relation relation) {
        dependencies.add(relation.id());
    }

    /// How often a column has been looked for by name.
    public int columnLookUps() {
        return columnLookUps;
    }

    void countColumnLookUp() {
        columnLookUps++;
    }

    void use(Namespace.Field field) {
        if (field.source() != null) {
            usedColumns.add(field.source());
        }
    }

    int nextSharedId() {
        return sharedPlans++;
    }

    /// How many calls there are of functions that signal a session.
    public int signals() {
        return signals;
    }

    void countSignal() {
        signals++;
    }

    void countVolatileCall() {
        volatileCalls++;
    }

    void countTerms(long count) {
        termsBound += count;
        countCopies(count);
    }

    /// Counts terms that were bound before and now enter the plan again.
    void countCopies(long count) {
        termsInPlan += count;
        if (Math.max(termsBound, termsInPlan) > StatementLimits.MAX_TERMS) {
            throw SqlError.of(
                            SqlState.STATEMENT_TOO_COMPLEX,
                            "statement has more than %d terms",
                            StatementLimits.MAX_TERMS)
                    .detail("A view or a WITH query counts each time that it is used.");
        }
    }

    /// Enters one level of nesting. A failure ends the binding, so [#ascend] needs no `finally`.
    void descend() {
        StatementLimits.checkDepth(++depth);
        countTerms(1);
    }

    void ascend() {
        depth--;
    }

    /// Binds something that the plan may come to hold several copies of.
    <T> Repeatable<T> repeatable(Supplier<T> binder) {
        long termsBefore = termsInPlan;
        int volatileBefore = volatileCalls;
        T value = binder.get();
        return new Repeatable<>(value, termsInPlan - termsBefore, volatileCalls == volatileBefore);
    }

    /// `deterministic` says whether all copies would agree.
    record Repeatable<T>(T value, long terms, boolean deterministic) {}
}
