package dev.mart.server.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Acl;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Role;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.rpc.SealedTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// The paths of the znode layout, and the JSON that the znodes hold. docs/formats.md describes both.
public final class Znodes {
    public static final String ROOT = "/mart";
    /// An ephemeral child for each running worker.
    public static final String LIVE = ROOT + "/live";
    /// The candidates of Curator's election.
    public static final String ELECTION = ROOT + "/election";

    static final String IDENTITY = ROOT + "/identity";
    /// Has no data. Its version is the leader's epoch.
    static final String EPOCH = ROOT + "/epoch";
    static final String HEAD = ROOT + "/head";
    static final String ROSTER = ROOT + "/roster";
    static final String USERS = ROOT + "/users";
    /// Holds a [StoredAccess], and has a child for each table or view that has an [Acl] of its own.
    static final String ACCESS = ROOT + "/access";

    static final String SETTINGS = ROOT + "/settings";
    static final String SCHEMAS = ROOT + "/schemas";
    /// Only exists while there are imports.
    static final String IMPORTS = ROOT + "/imports";

    static final String TABLES = ROOT + "/tables";
    static final String VIEWS = ROOT + "/views";
    static final String PARTS = ROOT + "/parts";

    /// Begins the names of marks, which lie among their table's parts.
    static final String MARK = "mark-";

    private static final ObjectMapper JSON = newMapper();

    /// The last commit. Its id tells a leader whether a commit whose reply was lost took place.
    record Head(long version, UUID commit, boolean rolledBack) {}

    /// A table's parts are in the order of their positions, which may have gaps.
    record StoredPart(long position, Part part) {}

    record StoredMark(String key, String value) {}

    record StoredAccess(Map<String, Role> roles, Map<String, Acl> schemas) {
        static StoredAccess of(Access access) {
            return new StoredAccess(access.roles(), access.schemas());
        }
    }

    private Znodes() {}

    /// A list or map that is left out is empty.
    private static ObjectMapper newMapper() {
        ObjectMapper mapper = SealedTypes.configure(new ObjectMapper());
        for (Class<?> type : List.of(List.class, Map.class)) {
            mapper.configOverride(type).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
        }
        return mapper;
    }

    public static String child(String parent, UUID id) {
        return parent + "/" + id;
    }

    static String ofImport(String name) {
        return IMPORTS + "/" + URLEncoder.encode(name, UTF_8);
    }

    static String parts(UUID storage) {
        return child(PARTS, storage);
    }

    static String mark(UUID storage, String key) {
        return parts(storage) + "/" + MARK
                + Hashing.sha256().hashString(key, UTF_8).toString().substring(0, 32);
    }

    public static byte[] encode(Object value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Reads the JSON that was found at `path`.
    public static <T> T decode(String path, byte[] json, Class<T> type) {
        try {
            return JSON.readValue(json, type);
        } catch (IOException e) {
            throw SqlError.of(
                            SqlState.DATA_CORRUPTED, "could not read \"%s\": it is damaged or of another format", path)
                    .causedBy(e);
        }
    }
}
