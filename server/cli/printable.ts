/** Text from a card or a server must not be able to steer the terminal. */
export const printable = (line: string): string => line.replace(/\p{Cc}+/gu, ' ');
