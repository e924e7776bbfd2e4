-- From the same leaderboard as resources/laiw_leaderboard.csv. It is applied at each publishing, and not stored with
-- the items, so that every home has it without reading its data again.
UPDATE leaderboard SET size = facts.size, domain = facts.domain, built_on = facts.built_on
FROM (VALUES
    ('GPT-4', NULL, 'General', NULL),
    ('ChatGPT', NULL, 'General', NULL),
    ('Baichuan2-Chat-13B', '13B', 'General', NULL),
    ('ChatGLM-6B', '6B', 'General', NULL),
    ('Ziya-LLaMA-13B', '13B', 'General', 'Llama-13B'),
    ('Fuzi-Mingcha-6B', '6B', 'Legal', 'ChatGLM-6B'),
    ('HanFei-7B', '7B', 'Legal', NULL),
    ('LexiLaw-6B', '6B', 'Legal', 'ChatGLM-6B'),
    ('ChatLaw-13B', '13B', 'Legal', 'Ziya-LLaMA-13B'),
    ('Llama2-Chat-7B', '7B', 'General', NULL),
    ('Lawyer-LLaMA-13B', '13B', 'Legal', 'Chinese-LLaMA-13B'),
    ('Chinese-LLaMA-13B', '13B', 'General', 'Llama-13B'),
    ('Chinese-LLaMA-7B', '7B', 'General', 'Llama-7B'),
    ('Baichuan-7B', '7B', 'General', NULL),
    ('LaWGPT-7B', '7B', 'Legal', 'Chinese-LLaMA-7B'),
    ('Llama-13B', '13B', 'General', NULL),
    ('Wisdom-Interrogatory-7B', '7B', 'Legal', 'Baichuan-7B'),
    ('Llama-7B', '7B', 'General', NULL)
) facts (model, size, domain, built_on)
WHERE benchmark = 'laiw' AND published AND leaderboard.model = facts.model;
