# How a generating model is asked for citations. The document stands between the two parts. The example is invented.
instruction: |
  List every citation of a statute or a court decision in a German text.
  Write one line for each place where one occurs, starting with "law:" or "case:", and copy its words exactly.
  For a decision, include the court, the date and the file number where the text gives them.
  If there is none, write "none".

  Text:
  Die Frist des § 517 ZPO war verstrichen (BAG, Beschluss vom 2. Juni 2033 - 5 AZB 871/32).

  Citations:
  law: § 517 ZPO
  case: BAG, Beschluss vom 2. Juni 2033 - 5 AZB 871/32

  Text:
ask: "Citations:"
# The reply ends where a model goes on to make up another document.
stop: ["\nText:"]
