# What a dataset card says about origin and terms. A split's entry takes the place of its benchmark's.
splits:
  sample: The split `sample` is invented and model-labelled. It shows the format, and measures nothing.
  cuad/generated: >-
    The split `generated` has contracts of CUAD (The Atticus Project, CC BY 4.0) that were altered by rules. They are not
    what the parties signed.
  fields/generated: >-
    The split `generated` has the exporter's own contracts, altered by rules. They are not what the parties signed, and
    they keep the originals' terms and confidential content.
  scotus/generated: >-
    The split `generated` was made from Supreme Court transcripts by rules, and where `metadata` names a model, is
    model-labelled. No person has checked it. Text from Oyez is by Oyez, Inc., under CC BY-NC 4.0; the Court's own
    transcripts are public records.
benchmarks:
  scotus: >-
    Oral-argument questions in the layout of cooperativex/oral_argument, whose own set states no licence. Text from Oyez
    is by Oyez, Inc., under CC BY-NC 4.0.
  cuad: CUAD is by The Atticus Project, under CC BY 4.0. Law students and attorneys labelled it.
  laiw: >-
    LAiW's sets (Dai-shen/LAiW) are for research only, and each source corpus keeps its terms. Rows are court texts, and
    some give real names and birth dates.
  lawbench: >-
    LawBench (open-compass/LawBench) is under Apache-2.0, and asks users to follow the licence of each source dataset.
    Some rows give real names and birth dates.
other: Other items come from the exporter's own files, and keep those files' terms and credit.
