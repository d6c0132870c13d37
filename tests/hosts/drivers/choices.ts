/** The options of a question, in the form that the hosts' tools for asking share. */
export const CHOICES = [
  { label: "Euro", description: "For the shops in Europe" },
  { label: "Yen", description: "For the shop in Japan" },
];
