package dev.mart.server.catalog;

import com.google.common.collect.Maps;
import dev.mart.common.catalog.Placement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/// The workers, in the order in which they were added, and the fragments that they own.
public record Roster(List<Member> members, Placement placement) {
    public Roster {
        members = List.copyOf(members);
    }

    public Optional<Member> member(UUID id) {
        return members.stream().filter(member -> member.id().equals(id)).findAny();
    }

    /// The members that may own fragments.
    public List<UUID> storingWorkers() {
        return members.stream().filter(Member::stores).map(Member::id).toList();
    }

    /// Adds the member, or replaces the one that has its id.
    public Roster with(Member member) {
        Map<UUID, Member> byId = new LinkedHashMap<>(Maps.uniqueIndex(members, Member::id));
        byId.put(member.id(), member);
        return new Roster(List.copyOf(byId.values()), placement);
    }

    public Roster withOwners(int fragment, List<UUID> owners) {
        List<List<UUID>> all = new ArrayList<>(placement.owners());
        all.set(fragment, owners);
        return new Roster(members, new Placement(all));
    }

    /// Names workers in a message.
    public String describe(Collection<UUID> workers) {
        return workers.stream()
                .map(id -> member(id).map(Member::address).orElse(id.toString()))
                .collect(Collectors.joining(", "));
    }
}
