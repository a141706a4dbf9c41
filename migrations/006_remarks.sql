-- A job's notes on its sources and its analysis's remarks become one list, `remarks`, in its outcome and its result.

UPDATE jobs SET outcome = json_set(json_remove(outcome, '$.notes'), '$.remarks', json((
    SELECT json_group_array(value) FROM (
        SELECT value FROM json_each(jobs.outcome, '$.notes')
        UNION ALL SELECT value FROM json_each(jobs.result, '$.remarks')))));

-- The result of `describe` is a description, which has notes of its own.
UPDATE jobs SET result = json_set(iif(kind = 'describe', result, json_remove(result, '$.notes')),
                                  '$.remarks', json(json_extract(outcome, '$.remarks')))
WHERE result IS NOT NULL;
