const list = (words: string): [string, ...string[]] => words.split(/\s+/) as [string, ...string[]];

export const GIVEN_NAMES =
  list(`Aisha Alan Amara Andre Anika Ben Bianca Carlos Chloe Daniel Dina Elena Emil Farah
  Felix Grace Hana Hugo Ines Ivan Jamal Joanna Karim Katya Leo Lucia Marcus Mei Nadia Noah Olga Omar Paula Priya
  Rafael Rosa Samir Sofia Tariq Tessa Victor Wendy Yara Yusuf`);

export const FAMILY_NAMES =
  list(`Abbott Adeyemi Alvarez Bauer Bennett Castillo Chen Costa Dubois Eriksen Farrell
  Fischer Gupta Haddad Hansen Ibrahim Ito Jansen Kaplan Kowalski Larsen Lopez Mensah Moreau Nakamura Novak Okoro
  Olsen Park Petrov Quinn Rahman Rossi Santos Silva Tanaka Torres Varga Walsh Weber Yilmaz Young Zhang Zielinski`);
