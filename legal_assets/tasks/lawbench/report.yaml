method: >-
  Twenty Chinese legal tasks on three levels: memorisation, understanding and application. The total is the plain mean of
  the 20 tasks, as LawBench defines it. Official follows LawBench's scorers, and a note says where one is only
  approximated. Corrected mends their known faults in reading a reply.
