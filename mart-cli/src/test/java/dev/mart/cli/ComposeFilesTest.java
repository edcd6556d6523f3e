package dev.mart.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What the files in docker/ must promise before anything runs. `docker/smoke-test` runs them.
class ComposeFilesTest {
    @ParameterizedTest
    @ValueSource(strings = {"compose.yaml", "compose.ha.yaml"})
    void onlySqlAndHttpArePublishedAndOnLoopbackAndAllDataIsInVolumes(String name) throws IOException {
        JsonNode file = read(name);
        assertThat(file.findValues("ports").stream()
                        .flatMap(JsonNode::valueStream)
                        .map(JsonNode::asText))
                .isNotEmpty()
                .allMatch(port -> port.startsWith("${PUBLISH_ON:-127.0.0.1}:") && port.matches(".*:(5433|8433)"));
        assertThat(file.path("services"))
                .allSatisfy(service -> assertThat(service.at("/volumes/0").asText())
                        .isIn(file.path("volumes")
                                .propertyStream()
                                .map(volume -> volume.getKey() + ":/data")
                                .toList()));
        assertThat(read("roles.yaml").findValues("ports")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"MART_CLUSTER_SECRET", "MART_ADMIN_PASSWORD"})
    void noSecretHasADefault(String secret) throws IOException {
        List<String> values = new ArrayList<>();
        for (String name : List.of("roles.yaml", "compose.yaml", "compose.ha.yaml")) {
            values.addAll(read(name).findValuesAsText(secret));
        }
        assertThat(values).isNotEmpty().allMatch(value -> value.startsWith("${" + secret + ":?"));
        assertThat(Path.of("../docker/Dockerfile")).content().doesNotContain(secret);
    }

    private static JsonNode read(String name) throws IOException {
        return new YAMLMapper().readTree(Path.of("../docker", name).toFile());
    }
}
