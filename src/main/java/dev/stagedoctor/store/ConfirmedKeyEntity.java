package dev.stagedoctor.store;

import dev.stagedoctor.diagnosis.result.HotKey;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import java.util.UUID;

/** The hot keys that a user confirmed for a stage. They can be personal data, so they never enter the stored report. */
@Entity
@Table(name = "confirmed_key")
public class ConfirmedKeyEntity extends PanacheEntityBase {
    @Id
    UUID id;

    UUID diagnosisId;
    public int stageId;
    public int attemptId;
    byte[] keys;

    public static List<ConfirmedKeyEntity> of(UUID diagnosisId) {
        return list("diagnosisId = ?1 order by stageId, attemptId", diagnosisId);
    }

    public static void replace(UUID diagnosisId, int stageId, int attemptId, List<HotKey.Confirmed> keys) {
        getEntityManager()
                .createNativeQuery("""
                        insert into confirmed_key values (gen_random_uuid(), ?1, ?2, ?3, ?4)
                        on conflict (diagnosis_id, stage_id, attempt_id) do update set keys = excluded.keys""")
                .setParameter(1, diagnosisId)
                .setParameter(2, stageId)
                .setParameter(3, attemptId)
                .setParameter(4, StoredJson.pack(keys))
                .executeUpdate();
    }

    public static void forget(UUID diagnosisId, int stageId, int attemptId) {
        delete("diagnosisId = ?1 and stageId = ?2 and attemptId = ?3", diagnosisId, stageId, attemptId);
    }

    public List<HotKey.Confirmed> readKeys() {
        return List.of(StoredJson.unpack(keys, HotKey.Confirmed[].class));
    }
}
