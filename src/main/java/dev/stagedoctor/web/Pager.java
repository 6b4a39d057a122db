package dev.stagedoctor.web;

import dev.stagedoctor.problem.Refusal;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One page of a list, and the links to its neighbours.
 *
 * @param query the address's other parameters, which the links keep
 */
public record Pager(int page, int size, long total, String query) {
    private static final int LAST_PAGE = 1_000_000;

    public Pager {
        if (page < 1 || page > LAST_PAGE) {
            throw Refusal.badParameter("page must be from 1 to " + LAST_PAGE + ".");
        }
    }

    static Pager of(int page, int size, UriInfo address) {
        String query = address.getQueryParameters().entrySet().stream()
                .filter(parameter -> !parameter.getKey().equals("page"))
                .flatMap(parameter -> parameter.getValue().stream()
                        .map(value -> Links.encoded(parameter.getKey()) + "=" + Links.encoded(value) + "&"))
                .collect(Collectors.joining());
        return new Pager(page, size, 0, query);
    }

    Pager over(long items) {
        return new Pager(page, size, items, query);
    }

    int offset() {
        return (page - 1) * size;
    }

    <T> List<T> cut(List<T> all) {
        return all.stream().skip(offset()).limit(size).toList();
    }

    public long pages() {
        return Math.max(1, (total + size - 1) / size);
    }

    public boolean hasPrevious() {
        return page > 1;
    }

    public boolean hasNext() {
        return page < pages();
    }

    public String previous() {
        return "?" + query + "page=" + Math.min(page - 1L, pages());
    }

    public String next() {
        return "?" + query + "page=" + (page + 1);
    }
}
