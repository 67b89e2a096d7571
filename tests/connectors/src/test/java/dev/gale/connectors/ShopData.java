package dev.gale.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.Billing;
import com.acme.Sales;
import com.acme.Shop;
import dev.gale.support.Kafka;
import java.io.IOException;
import java.io.InputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.storm.trident.state.JSONOpaqueSerializer;

/** The shop's data on the servers: what goes in, and what must come out. */
final class ShopData {
  private record Item(String code, String name, int price) {}

  private static final List<Item> ITEMS =
      List.of(new Item("a", "anvil", 90), new Item("b", "brush", 4), new Item("c", "crate", 15));

  private final Servers servers;
  private int placed;

  ShopData(Servers servers) throws Exception {
    this.servers = servers;
    servers.kafka().createTopic(Shop.ORDERS_TOPIC);
    servers.kafka().createTopic(Billing.BILLS);
    try (Statement sql = servers.postgresql().createStatement()) {
      sql.execute("create table bills (bill text); create table prices (name text, price integer)");
      for (Item item : ITEMS) {
        servers.redis().hset(Billing.CATALOGUE, item.code(), item.name());
        sql.execute("insert into prices values ('%s', %d)".formatted(item.name(), item.price()));
      }
    }
  }

  private static Item itemOf(int order) {
    return ITEMS.get(order % ITEMS.size());
  }

  Shop shop(String run, int firstUnfinished) {
    return new Shop(
        run,
        firstUnfinished,
        servers.kafka().address(),
        servers.redisPort(),
        servers.jdbcUrl(),
        servers.hdfs().getUri().toString());
  }

  /** Orders take the partitions in turn. */
  void placeOrdersUpTo(int end) throws Exception {
    servers.kafka().send(IntStream.range(placed, end).mapToObj(ShopData::order).toList());
    placed = end;
  }

  private static ProducerRecord<String, String> order(int id) {
    return new ProducerRecord<>(
        Shop.ORDERS_TOPIC, id % Kafka.PARTITIONS, Integer.toString(id), itemOf(id).code());
  }

  void assertSalesCountOrdersUpTo(int end) {
    Map<String, Long> expected =
        IntStream.range(0, end).boxed().collect(groupingBy(id -> itemOf(id).code(), counting()));
    Map<String, Long> stored = new HashMap<>();
    servers.redis().hgetAll(Sales.NAME).forEach((item, json) -> stored.put(item, countIn(json)));
    assertThat(stored).as("Trident's counts").isEqualTo(expected);
  }

  private static long countIn(String json) {
    return ((Number) new JSONOpaqueSerializer().deserialize(json.getBytes(UTF_8)).getCurr())
        .longValue();
  }

  /** Each sink has one bill from this run for each of {@code orders}, and no other. */
  void assertBilledOnce(String run, List<Integer> orders) throws IOException, SQLException {
    List<String> expected =
        orders.stream()
            .map(id -> "%s %d %s %d".formatted(run, id, itemOf(id).name(), itemOf(id).price()))
            .toList();
    Map.of(
            "Kafka", servers.kafka().read(Billing.BILLS),
            "Redis", servers.redis().lrange(Billing.BILLS, 0, -1),
            "PostgreSQL", billsInPostgresql(),
            "HDFS", billsInHdfs())
        .forEach(
            (sink, bills) ->
                assertThat(bills)
                    .as("bills in %s", sink)
                    .filteredOn(bill -> bill.startsWith(run + " "))
                    .containsExactlyInAnyOrderElementsOf(expected));
  }

  private List<String> billsInPostgresql() throws SQLException {
    List<String> bills = new ArrayList<>();
    try (Statement sql = servers.postgresql().createStatement();
        ResultSet rows = sql.executeQuery("select bill from bills")) {
      while (rows.next()) {
        bills.add(rows.getString(1));
      }
    }
    return bills;
  }

  private List<String> billsInHdfs() throws IOException {
    List<String> bills = new ArrayList<>();
    for (FileStatus file : servers.hdfs().globStatus(new Path("/" + Billing.BILLS + "/*/*"))) {
      try (InputStream in = servers.hdfs().open(file.getPath())) {
        bills.addAll(new String(in.readAllBytes(), UTF_8).lines().toList());
      }
    }
    return bills;
  }
}
